"use strict";
// Reasoning over end points, for the links that the slider leaves. Node n has the points 2n and 2n + 1, and the
// calendar's marks follow. An edge is [early, late, strict, percent]. Nothing here touches the page.

const CERTAIN = 101;
const NONE = -1;

// Apply `relax` to each edge until it changes nothing. Edges come in the order of time, so few passes are needed.
function settle(edges, backwards, relax) {
  for (let changed = true; changed; ) {
    changed = false;
    for (let k = 0; k < edges.length; k++) {
      const edge = edges[backwards ? edges.length - 1 - k : k];
      if (relax(edge[+backwards], edge[+!backwards], edge[2], edge[3])) changed = true;
    }
  }
}

function raise(values, point, value) {
  if (value <= values[point]) return false;
  values[point] = value;
  return true;
}

// For each point, the weakest link of the best chain that puts it at or after `origin` (`weak`), or strictly after
// it (`strict`); NONE where there is no chain. Backwards, the same for the points before it.
function reach(graph, origin, backwards) {
  const weak = graph.rank.map(() => NONE);
  const strict = weak.slice();
  weak[origin] = CERTAIN;
  settle(graph.edges, backwards, (from, to, isStrict, percent) => {
    const further = raise(weak, to, Math.min(weak[from], percent));
    return raise(strict, to, Math.min(isStrict ? weak[from] : strict[from], percent)) || further;
  });
  return { weak, strict };
}

// How each node stands to the chosen one: {group, percent}. The first description that follows is taken.
function relationsTo(graph, chosen) {
  const [beforeStart, afterStart, beforeEnd, afterEnd] = [0, 1].flatMap((end) =>
    [true, false].map((backwards) => reach(graph, 2 * chosen + end, backwards)),
  );
  return graph.nodes.map((_, node) => {
    const [start, end] = [2 * node, 2 * node + 1];
    const inside = Math.min(afterStart.weak[start], beforeEnd.weak[end]);
    const around = Math.min(beforeStart.weak[start], afterEnd.weak[end]);
    const [group, percent] = [
      ["before", beforeStart.weak[end]],
      ["after", afterEnd.weak[start]],
      ["same", Math.min(inside, around)],
      ["inside", inside],
      ["around", around],
      ["together", Math.min(beforeStart.weak[start], afterStart.weak[start])],
      ["overlaps", Math.min(beforeEnd.strict[start], afterStart.strict[end])],
      ["earlier", beforeStart.strict[start]],
      ["later", afterStart.strict[start]],
    ].find(([, support]) => support !== NONE) ?? ["unknown", NONE];
    return { group, percent };
  });
}

// The axis: the heaviest chain of points, each known to be no later than the next. A partial order does not fit on
// a line, but a chain does. It passes through the chosen node, and favours dates and points that place many others.
function spine(graph, chosen) {
  const { rank, edges } = graph;
  const weights = rank.map(() => 0);
  const degree = rank.map(() => 0);
  for (const [early, late] of edges) degree[early]++, degree[late]++;
  rank.forEach((moment, point) => {
    const node = point >> 1;
    const dated = node >= graph.nodes.length;
    weights[moment] += node === chosen ? 1e9 : (dated ? 8 : 4) + Math.min(degree[point], 40);
  });
  const best = rank.map((moment) => weights[moment]);
  const previous = rank.map(() => NONE);
  settle(edges, false, (from, to) => {
    if (!raise(best, to, best[from] + (rank[from] === rank[to] ? 0 : weights[rank[to]]))) return false;
    previous[to] = from;
    return true;
  });
  const chain = [];
  let point = best.reduce((top, weight, other) => (weight > (best[top] ?? NONE) ? other : top), NONE);
  for (; point !== NONE; point = previous[point]) if (rank[point] !== rank[chain.at(-1)]) chain.push(point);
  return chain.reverse();
}

// Where each point of the spine is drawn, between the margins 0 and 1. The turn from a day to the next is narrow.
function positions(graph, chain) {
  const dates = new Map(graph.instants.map((instant, mark) => [graph.rank[2 * graph.nodes.length + mark], instant]));
  const instants = chain.map((point) => dates.get(graph.rank[point]));
  const sums = [0];
  for (let k = 0; k <= chain.length; k++) {
    sums.push(sums[k] + (instants[k] !== undefined && instants[k] === instants[k - 1] ? 0.2 : 1));
  }
  return sums.map((sum) => sum / sums.at(-1));
}

// Each node's place against the spine. It lies within `from` and `to`, and surely covers `coreFrom` to `coreTo`.
// So if one node's `to` is at most another's `from`, it is known to be first.
function layout(graph, chosen) {
  const chain = spine(graph, chosen);
  const at = positions(graph, chain);
  const [low, high] = [false, true].map((backwards) => {
    const steps = graph.rank.map(() => 0);
    chain.forEach((point, k) => (steps[point] = backwards ? chain.length - k : k + 1));
    settle(graph.edges, backwards, (from, to) => raise(steps, to, steps[from]));
    return steps.map((step) => at[backwards ? chain.length + 1 - step : step]);
  });
  return graph.nodes.map((_, node) => {
    const [start, end] = [2 * node, 2 * node + 1];
    return { from: low[start], coreFrom: high[start], coreTo: low[end], to: high[end] };
  });
}
