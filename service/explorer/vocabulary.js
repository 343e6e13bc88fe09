// The relation types and origins, as GET /vocabulary defines them.

const vocabulary = await (await fetch("vocabulary")).json();

/** Entailment rules are displayed like edges, but are no relation type of the graph. */
export const ENTAILS = "Entails";

const relationTypes = {
  ...vocabulary.relation_types,
  [ENTAILS]: { category: "Entailment", outgoing_label: "entails", incoming_label: "is entailed by" },
};

export function getRelationLabel(relation, direction = "out") {
  return relationTypes[relation][direction === "out" ? "outgoing_label" : "incoming_label"];
}

/** Co_Occurrence is the type outside every discourse category. */
export const isCoOccurrence = (relation) => relationTypes[relation]?.category === null;

/** Return the type of the same fact with head and tail swapped, if any. Co_Occurrence keeps its order of mention. */
export const getInverseType = (relation) => (isCoOccurrence(relation) ? null : relationTypes[relation].inverse);

/** Return the name of the CSS class and color variable for `relation`. */
export const getCategoryClass = (relation) => relationTypes[relation].category?.toLowerCase() ?? "co-occurrence";

export function listRelationTypes(category) {
  return Object.keys(relationTypes).filter((relation) => relationTypes[relation].category === category);
}

export const describeOrigin = (origin) => vocabulary.origins[origin].description;
