"""The pages. A form posts to its own page, which redirects on success and shows itself again with the error if not."""

from fastapi import APIRouter

from dubito.web.pages import archive, cases, queue, sign_in

router = APIRouter()
for _module in (cases, queue, archive):
    router.include_router(_module.router)

public = sign_in.router
