import pytest

from dubito.errors import InputError
from dubito.store.users import Users


@pytest.fixture
def users(store):
    users = Users(store)
    users.add("Ada", "perché no, davvero")
    return users


def test_only_the_users_own_password_passes(users):
    assert users.verify("Ada", "perche\u0301 no, davvero")
    assert not users.verify("Ada", "perche no, davvero")
    assert not users.verify("A\0da", "perché no, davvero")


def test_a_token_ends_with_its_time_or_with_the_password(users):
    expired, lasting = users.issue("Ada", -1), users.issue("Ada")
    assert [users.holder(token) for token in (expired, lasting, "guess")] == [None, "Ada", None]
    users.add("Ada", "a new password")
    assert users.holder(lasting) is None
    assert users.names() == ["Ada"]


def test_weak_passwords_and_odd_names_are_refused(users):
    with pytest.raises(InputError, match="too short"):
        users.add("Bruno", "short")
    with pytest.raises(InputError, match="name"):
        users.add("Bru\x1bno", "a long password")
    with pytest.raises(InputError, match="no user"):
        users.issue("Bruno")
