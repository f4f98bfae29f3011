import pytest

from harvest.errors import JobError
from harvest.job_file import load_job


@pytest.fixture
def load(tmp_path):
    def load(content, overrides=None):
        path = tmp_path / "job.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_job(path, overrides or {})

    return load


@pytest.fixture
def refusal(load, tmp_path):
    def refusal(content, overrides=None):
        with pytest.raises(JobError) as caught:
            load(content, overrides)
        return str(caught.value).replace(f"{tmp_path}/", "")

    return refusal
