import os
import sys

import pytest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# On Windows, pytest would escape every report that the code page cannot spell.
sys.__stdout__.reconfigure(encoding="utf-8")
pytest.register_assert_rewrite("support")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    folder = tmp_path / "cache"
    monkeypatch.setenv("FINDFN_CACHE_DIR", str(folder))
    return folder


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    return folder.resolve()
