"""Rebuild the list of corpus files, with their checksums and origins, from a complete `$TSP_DATA`."""

import gzip
from hashlib import sha256

from temporal_sp.corpora.storage import REGISTRY, data_root
from temporal_sp.runtime.files import write_atomically

STRUCT = "qiangning/StructTempRel-EMNLP17/d6518a5a79d940d749c95ee5b72830714b132238/data/TempEval3"
CATENA = "paramitamirza/CATENA/2d826899876ff46c4523875537e9c64f483995ec"
MATRES = "qiangning/MATRES/ccac302b546401a1e55f2bd6097913083b5cd8d6"
DISCOURSE = "aakanksha19/TDDiscourse/f593085388ccff29e752f45f48a5dd618a6d0fbd"

# Folder here, file pattern, folder upstream. Upstream, silver is cut in name order into five parts of 400 and the rest.
ORIGINS = [
    ("te3/timebank", "*.tml", f"{STRUCT}/Training/TBAQ-cleaned/TimeBank"),
    ("te3/aquaint", "*.tml", f"{STRUCT}/Training/TBAQ-cleaned/AQUAINT"),
    ("te3/platinum", "*.tml", f"{STRUCT}/Evaluation/te3-platinum"),
    ("te3/silver", "*.tml", f"{STRUCT}/Training/TE3-Silver-data-{{part}}"),
    ("tbdense", "TimebankDense.T3.txt", f"{CATENA}/data"),
    ("verbclause", "timebank-verb-clause.txt", STRUCT),
    ("matres", "*.txt", MATRES),
    ("tddiscourse", "TDDMan*[nvt].tsv", f"{DISCOURSE}/TDDMan"),
    ("tddiscourse", "TDDAuto*[nvt].tsv", f"{DISCOURSE}/TDDAuto"),
]


def main() -> None:
    lines = [
        f"{folder}\t{path.name}\t{sha256(path.read_bytes()).hexdigest()}\t{origin.format(part=min(n // 400, 5))}\n"
        for folder, pattern, origin in ORIGINS
        for n, path in enumerate(sorted((data_root() / folder).glob(pattern)))
    ]
    write_atomically(REGISTRY, gzip.compress("".join(lines).encode(), mtime=0))
    print(f"{len(lines)} files listed in {REGISTRY.name}")


if __name__ == "__main__":
    main()
