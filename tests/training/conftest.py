import pytest
import torch

from support.training import write_beir


@pytest.fixture(autouse=True, scope="package")
def one_thread():
    """On networks this small, a second thread only waits for the first."""
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")
        yield


@pytest.fixture
def beir(tmp_path):
    return write_beir(tmp_path / "beir")
