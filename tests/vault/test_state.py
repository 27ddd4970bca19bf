import pytest

from brain2d.vault import state


@pytest.mark.parametrize(
    ("data", "expected"),
    [(b'{"a": 1}', {"a": 1}), (None, {}), (b"", {}), (b'{"a": ', {}), (b"[1]", {}), (b"\xff\x00", {})],
)
def test_a_missing_or_damaged_file_is_empty(tmp_path, data, expected):
    if data is not None:
        (tmp_path / "state.json").write_bytes(data)
    assert state.load(tmp_path / "state.json", dict[str, int]) == expected
