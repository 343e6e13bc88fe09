// The answers of GET /ask, each with its passages.

import { h } from "../dom.js";
import { formatCount } from "../format.js";
import { createLegend, renderPassage, renderSupport, ROLES } from "./passage.js";

// An answer other than the best is collapsed below either limit.
const MIN_CONFIDENCE = 0.1;
const MIN_RELATIVE_CONFIDENCE = 0.25; // of the best answer's
const MAX_EXPANDED_PASSAGES = 2;

// For each intent: the heading, the role of the answer, and the role of the topic.
const INTENTS = {
  causes: ["Causes", ROLES.cause, ROLES.effect],
  whether: ["Passages that state it", ROLES.cause, ROLES.effect],
  effects: ["Effects", ROLES.effect, ROLES.cause],
  conditions: ["Conditions", ROLES.condition, ROLES.effect],
  before: ["What came before", ROLES.earlier, ROLES.later],
  after: ["What came after", ROLES.later, ROLES.earlier],
  other: ["Answers", ROLES.answer, ROLES.topic],
};

const VERDICTS = {
  yes: ["Yes", "The documents state this."],
  no: ["No", "The documents deny this."],
  disputed: ["Disputed", "Some passages state this, and others deny it."],
  unknown: ["Unknown", "No passage states or denies this."],
};

export function createAnswerList({ intent, results, verdict, denials }) {
  const [heading, ...roles] = INTENTS[intent] ?? INTENTS.other;
  const isLikely = (answer) =>
    answer === results[0] ||
    answer.confidence >= Math.max(MIN_CONFIDENCE, MIN_RELATIVE_CONFIDENCE * results[0].confidence);
  const [likelyAnswers, weakAnswers] = [results.filter(isLikely), results.filter((answer) => !isLikely(answer))];
  const createList = (answers) =>
    h(
      "ol.stack",
      answers.map((answer) => renderAnswer(answer, roles)),
    );
  return [
    verdict && h(`p.card.verdict.${verdict}`, h("strong", VERDICTS[verdict][0]), VERDICTS[verdict][1]),
    results.length > 0 && [
      h("header.section-header", h("h2", heading), createLegend(roles)),
      createList(likelyAnswers),
    ],
    weakAnswers.length > 0 &&
      h(
        "details.weak-answers",
        h("summary", formatCount(weakAnswers.length, "weaker answer")),
        createList(weakAnswers),
      ),
    denials?.length > 0 && [
      h("header.section-header", h("h2", "Passages that deny it")),
      h(
        "ol.card.passages",
        denials.map((passage) => renderPassage(passage, [])),
      ),
    ],
  ];
}

function renderAnswer(answer, [answerRole, topicRole]) {
  const items = answer.evidence.map((passage) =>
    renderPassage(passage, [
      { span: passage.answer_span, ...answerRole },
      { span: passage.topic_span, ...topicRole },
    ]),
  );
  const collapsedItems = items.splice(MAX_EXPANDED_PASSAGES);
  return h(
    "li.card.answer",
    h("header", h("h3", answer.text), renderSupport(answer)),
    h("ol.passages", items),
    collapsedItems.length > 0 &&
      h("details", h("summary", formatCount(collapsedItems.length, "more passage")), h("ol.passages", collapsedItems)),
  );
}
