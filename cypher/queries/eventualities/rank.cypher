// Takes rows of `reached` and `score`. Groups equal scores, so that ids are read only in the groups within the page.
WITH round(log(score) * $precision) AS level, collect(reached) AS tied, max(score) AS score
ORDER BY level DESC
WITH collect([level, score, tied]) AS groups, sum(score * size(tied)) AS score_sum
// `counts` is [group count, row count] of the shortest prefix of `groups` that contains the page.
WITH groups, score_sum, reduce(counts = [0, 0], group IN groups[..$offset + $limit] |
  CASE WHEN counts[1] < $offset + $limit THEN [counts[0] + 1, counts[1] + size(group[2])] ELSE counts END) AS counts
UNWIND groups[..counts[0]] AS group
UNWIND group[2] AS reached
WITH reached, group[0] AS level, group[1] AS score, score_sum
