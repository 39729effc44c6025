"""Windows paths, with Windows's path rules in place of this system's."""

import ntpath
from pathlib import PureWindowsPath

import pytest

from findfn.server import uris


@pytest.mark.parametrize("drive", ["c%3A", "C:", "c:"])
def test_a_drive_letter_survives_the_round_trip(monkeypatch, drive):
    monkeypatch.setattr("pygls.uris.IS_WIN", True)
    monkeypatch.setattr(uris, "Path", PureWindowsPath)
    # Windows resolves a drive letter to upper case.
    monkeypatch.setattr(uris, "realpath", lambda path: "C" + ntpath.normpath(path)[1:])
    folder = f"file:///{drive}/My%20Code"
    file = uris.path_of(f"{folder}/c%23/caf%C3%A9.cs")
    assert file == "C:\\My Code\\c#\\café.cs"
    assert uris.Folders([folder]).uri_of(file) == "file:///c:/My%20Code/c%23/caf%C3%A9.cs"
