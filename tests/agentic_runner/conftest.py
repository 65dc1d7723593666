import pytest

from support.jobs import ARTICLE, VIDEO, Steered, article_and_video


@pytest.fixture
def unplanned(tmp_path):
    return Steered(tmp_path, article_and_video(), constraints=["Plain words"])


@pytest.fixture
def job(unplanned):
    """An article, and a video made from it."""
    unplanned.plan().ok()
    return unplanned


@pytest.fixture
def delivered(job):
    job.deliver("article", ARTICLE)
    job.deliver("video", VIDEO)
    return job
