"""What a route asks for: the bench, and the name of whoever is asking."""

import getpass
from typing import Annotated

from fastapi import Depends, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from dubito.errors import InputError
from dubito.store.users import Users
from dubito.web.bench import Bench
from dubito.web.limits import MAX_NUMBER

SESSION_COOKIE = "dubito_session"
_bearer = HTTPBearer(
    auto_error=False, description="From `dubito users token`. Not needed while the store has no users."
)


class SignInError(InputError):
    """The request comes from nobody that the server knows."""


async def _bench(request: Request) -> Bench:
    bench: Bench = request.app.state.bench
    return bench


TheBench = Annotated[Bench, Depends(_bench)]


def _account() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user often has no name.
        return "local"


def is_shared(request: Request, bench: Bench) -> bool:
    """Whether people must sign in: others can reach the server, or the store has users."""
    return bool(request.app.state.site.needs_sign_in or Users(bench.checker.store).names())


def identify(
    request: Request, bench: TheBench, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> str:
    """The signed-in user, or on a private server the account that runs it."""
    request.state.shared = is_shared(request, bench)
    if request.state.shared:
        token = bearer.credentials if bearer else request.cookies.get(SESSION_COOKIE)
        name = Users(bench.checker.store).holder(token) if token else None
    else:
        name = _account()
    if name is None:
        raise SignInError("You are not signed in. Sign in, or send a token from `dubito users token` as a Bearer.")
    request.state.user = name
    return name


User = Annotated[str, Depends(identify)]
CaseNumber = Annotated[int, Path(ge=1, le=MAX_NUMBER)]
