"""The pages. A form posts to its own page, which redirects on success and shows itself again with the error if not."""

from fastapi import APIRouter, Depends

from dubito.web.drafts import note_sender
from dubito.web.pages import archive, articles, cases, queue, setup, sign_in

router = APIRouter(dependencies=[Depends(note_sender)])
for _module in (cases, articles, queue, archive, setup):
    router.include_router(_module.router)

public = sign_in.router
