import pytest
import torch


@pytest.fixture(autouse=True, scope="package")
def one_thread():
    """On networks this small, a second thread only waits for the first."""
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")
        yield
