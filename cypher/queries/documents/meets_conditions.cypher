all(condition IN $conditions WHERE
  any(term IN candidate.terms WHERE any(bounds IN condition WHERE bounds[0] <= term <= bounds[1])))
