import pytest

from support.files import write
from support.index import opened


@pytest.fixture(scope="module")
def workspace(request, tmp_path_factory):
    """Of the test module's `FILES`."""
    folder = tmp_path_factory.mktemp("search").resolve()
    write(folder / "project", request.module.FILES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FINDFN_CACHE_DIR", str(folder / "cache"))
        with opened(folder / "project", fill_graph=True) as opened_workspace:
            yield opened_workspace
