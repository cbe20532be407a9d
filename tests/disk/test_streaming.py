from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from memdeck._disk import streaming

TEXT = st.lists(st.sampled_from([b"\n", b"ab", b"cd", b"x" * 5, b"a"]), max_size=30).map(b"".join)


@given(TEXT, st.integers(16, 40))
def test_lines_are_the_same_whatever_the_size_of_a_block(tmp_path, data, size):
    path = tmp_path / "file"
    path.write_bytes(data)
    lines = list(streaming.lines_from(path))
    with patch.object(streaming, "_BLOCK", size * 2):
        sieve = streaming.MatchingLines(path, 0, [b"ab", b"cd"], lambda _: None)
        assert list(sieve) == [(offset, line) for offset, line in lines if b"ab" in line or b"cd" in line]
        assert sieve.end == data.rfind(b"\n") + 1
        assert list(streaming.lines_before(path, len(data))) == data.split(b"\n")[::-1]
