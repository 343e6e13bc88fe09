"""The handler of POST /eventualities."""

from ...core.errors import InputError, NotFoundError, QueryTimeoutError
from ..errors import InvalidFieldsError, UnknownEventualityError
from ..schemas.batch import MAX_BATCH_RESULTS, EventualitiesBatch, EventualitiesBatchRequest, HeadOutcome
from ..schemas.requests import EventualitiesRequest
from .context import HandlerContext
from .retrieval import find_eventualities


def find_eventualities_batch(request: EventualitiesBatchRequest, context: HandlerContext) -> EventualitiesBatch:
    """Return an outcome for each of `request.heads`. Raise `InvalidFieldsError` past `MAX_BATCH_RESULTS`."""
    if len(request.heads) * request.limit > MAX_BATCH_RESULTS:
        raise InvalidFieldsError([("limit", f"The number of heads times limit may be at most {MAX_BATCH_RESULTS:,}")])
    options = request.model_dump(exclude={"heads"})

    def build_outcome(head: str) -> HeadOutcome:
        try:
            return HeadOutcome(
                head=head, result=find_eventualities(EventualitiesRequest.create(head=head, **options), context)
            )
        except UnknownEventualityError as error:
            return HeadOutcome(head=head, error=str(error), suggestions=error.suggestions)
        except (InputError, NotFoundError, QueryTimeoutError) as error:
            return HeadOutcome(head=head, error=str(error))

    return EventualitiesBatch(results=list(map(build_outcome, request.heads)))
