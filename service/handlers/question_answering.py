"""The handlers of /ask: they retrieve sentences from Neo4j for `model.question_answering`."""

from collections.abc import Iterable, Sequence

from ...core.document_filter import DocumentFilter
from ...core.errors import InputError, QueryTimeoutError
from ...core.results import Passage
from ...cypher import concept_index
from ...cypher.sentences import SentenceWindow, find_node_sentences, search_sentences
from ...model.phrase_alignment import locate_phrases
from ...model.question_answering.answers import AnswerSearch, find_answers
from ...model.question_answering.passages import CONTEXT_SENTENCES, RetrievedEdge, RetrievedSentence, link_sentences
from ...model.question_answering.question import Intent, Question, parse_question
from ...model.question_answering.reader_loading import load_reader
from ...model.question_answering.restatement import restate_topic
from ..schemas.question_answering import (
    MAX_QUESTION_LENGTH,
    Answer,
    AnswerBatch,
    AnswerOptions,
    Answers,
    AskBatchRequest,
    AskRequest,
)
from .context import HandlerContext

MAX_WINDOWS = 24
MAX_EVIDENCE_PASSAGES = 5
MAX_PARAPHRASES = 4
MAX_PARAPHRASE_MEANINGS = 20
PARAPHRASE_SIMILARITY = 0.8
MIN_SUFFICIENT_CONFIDENCE = 0.5  # below it, the topic is also matched by meaning

_VERDICTS = {(True, False): "yes", (False, True): "no", (True, True): "disputed", (False, False): "unknown"}


def answer_question(request: AskRequest, context: HandlerContext) -> Answers:
    """Return the answers to `request.q`, or the reason why there are none."""
    question, document_filter = parse_question(request.q), request.document_filter
    terms = question.list_search_terms()
    windows = search_sentences(context.database, terms, document_filter, MAX_WINDOWS, CONTEXT_SENTENCES)
    reader, warning = load_reader(context.settings.reader_model)
    search = find_answers(question, convert_windows(windows), reader)
    if question.terms and not (search.answers and search.answers[0].confidence >= MIN_SUFFICIENT_CONFIDENCE):
        try:
            paraphrases, paraphrase_windows = _find_paraphrases(question, document_filter, context)
        except InputError as error:
            warning = f"Answered without the index. {str(error).splitlines()[0]}"
        else:
            if paraphrases:
                windows += paraphrase_windows
                search = find_answers(question, convert_windows(windows), reader, paraphrases)
    if document_filter and not windows and question.terms:
        search.reason = f'No document that meets the `where` conditions mentions "{question.topic}".'
    fields = _build_fields(search, windows, question.topic, request.limit)
    reader_name = context.settings.reader_model if reader else None
    return Answers(question=request.q, topic=question.topic, reader=reader_name, warning=warning, **fields)


def answer_questions(request: AskBatchRequest, context: HandlerContext) -> AnswerBatch:
    """Return the answers to each of `request.questions`, or its own error."""
    return AnswerBatch(results=[_answer_batch_item(text, request, context) for text in request.questions])


def convert_windows(windows: Iterable[SentenceWindow]) -> list[RetrievedSentence]:
    """Return the distinct sentences of `windows`, linked to their neighbors."""
    return link_sentences(
        [
            RetrievedSentence(
                window.document_key,
                sentence.start,
                sentence.text,
                [
                    RetrievedEdge(r.type, r.head_center, r.tail_center, r.confidence, r.hedged)
                    for r in sentence.relations
                ],
            )
            for sentence in window.sentences
        ]
        for window in windows
    )


def _answer_batch_item(text: str, options: AnswerOptions, context: HandlerContext) -> Answers:
    try:
        return answer_question(AskRequest.create(q=text, where=options.where, limit=options.limit), context)
    except (InputError, QueryTimeoutError) as error:
        question = text[:MAX_QUESTION_LENGTH].encode(errors="replace").decode()  # JSON cannot hold a lone surrogate
        return Answers(question=question, intent=None, topic="", results=[], error=str(error))


def _find_paraphrases(
    question: Question, document_filter: DocumentFilter, context: HandlerContext
) -> tuple[list[tuple[str, float]], list[SentenceWindow]]:
    """Return the names of the nodes that the index matches with the topic, and their sentences.

    Raise `InputError` if the index or its embedding model cannot be loaded.
    """
    database = context.database
    if concept_index.read_metadata(database) is None:
        return [], []
    from ..generalization.matching import find_matches  # imports SciPy and ONNX Runtime, which is slow
    from ..generalization.query import build_unseen_query

    index = context.index_cache.read_view(database)
    names = {
        match.node.id: match.node.name
        for occurrence in context.resolver.extract_eventualities(restate_topic(question))[:1]
        for match in find_matches(
            database, index, build_unseen_query(occurrence, index.taxonomy), ["frequency"], MAX_PARAPHRASE_MEANINGS
        ).values()
        if match.how in ("entailment", "similar")  # a concept replaces a name, and so changes the topic
    }
    windows_by_id = find_node_sentences(database, list(names), document_filter, context=CONTEXT_SENTENCES)
    node_ids = [node_id for node_id in names if node_id in windows_by_id][:MAX_PARAPHRASES]
    windows = [window for node_id in node_ids for window in windows_by_id[node_id]]
    return [(names[node_id], PARAPHRASE_SIMILARITY) for node_id in node_ids], windows


def _build_fields(search: AnswerSearch, windows: Sequence[SentenceWindow], topic: str, limit: int) -> dict:
    results = [
        Answer(
            text=answer.text,
            method=answer.method,
            confidence=round(answer.confidence, 3),
            document_count=answer.document_count,
            hedged=answer.is_hedged,
            evidence=[
                _add_spans(_build_passage(passage, windows), answer.text, topic)
                for passage in answer.passages[:MAX_EVIDENCE_PASSAGES]
            ],
        )
        for answer in search.answers[:limit]
    ]
    fields = {"intent": search.intent, "results": results, "reason": search.reason}
    if search.intent is Intent.WHETHER:
        denials = [_build_passage(passage, windows) for passage in search.denials[:MAX_EVIDENCE_PASSAGES]]
        fields |= {"verdict": _VERDICTS[bool(results), bool(denials)], "denials": denials}
    return fields


def _build_passage(sentences: Sequence[RetrievedSentence], windows: Sequence[SentenceWindow]) -> Passage:
    """Return the passage of the adjacent `sentences`, from a window that has both."""
    first, last = sentences[0], sentences[-1]
    for window in windows:
        starts = [sentence.start for sentence in window.sentences] if window.document_key == first.document else []
        if first.start in starts and last.start in starts:
            return window.build_passage(starts.index(first.start), starts.index(last.start))
    raise AssertionError("Sentences are linked only within a window.")


def _add_spans(passage: Passage, answer: str, topic: str) -> Passage:
    answer_span, topic_span = locate_phrases(passage.text, answer, topic)
    return passage.model_copy(update={"answer_span": answer_span, "topic_span": topic_span})
