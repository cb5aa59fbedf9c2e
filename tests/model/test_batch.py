import temporal_sp as tsp
from temporal_sp.language import parsing
from temporal_sp.model.batch import Job
from temporal_sp.runtime.failures import Failure


def test_a_document_that_spoils_its_groups_parse_fails_alone(monkeypatch):
    job, unread = Job(tsp.load("sparse"), "json", {}), Failure("cannot be read")
    first, bad, last = (tsp.from_text(text) for text in ("It rained, then it froze.", "Boom.", "She left on Monday."))
    alone = [next(job([(document, True)])) for document in (first, last)]
    assert list(job([(first, True), (unread, True), (last, True)])) == [alone[0], unread, alone[1]]

    def tokenised(piece, *rest, sound=parsing._tokenised):
        if piece == bad.text:
            raise MemoryError
        return sound(piece, *rest)

    monkeypatch.setattr(parsing, "_tokenised", tokenised)
    expected = [alone[0], Failure("ran out of memory; split the document"), alone[1]]
    assert list(job([(document, True) for document in (first, bad, last)])) == expected
