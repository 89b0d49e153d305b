import pytest
from hypothesis import settings as hypothesis

from dubito.models import Models
from dubito.settings import load_settings

hypothesis.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
hypothesis.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_files(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "settings.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DUBITO_SETTINGS", str(home / "settings.toml"))
        patch.setenv("DUBITO_ARCHIVE", str(home / "archive.db"))
        yield


@pytest.fixture(scope="session")
def models(_away_from_the_users_files):
    """The real default models, loaded once."""
    return Models(load_settings().models)
