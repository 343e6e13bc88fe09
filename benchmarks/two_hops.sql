-- Equation 2 from the head $1 along the types $2 and $3, with no shortcut.
WITH first AS (
    SELECT tail AS middle, weight / sum(weight) OVER () AS probability FROM edges WHERE head = $1 AND type = $2
), second AS (
    SELECT tail, probability * weight / sum(weight) OVER (PARTITION BY middle) AS probability
    FROM edges JOIN first ON head = middle WHERE type = $3
)
SELECT tail, sum(probability) FROM second GROUP BY tail ORDER BY round(ln(sum(probability)) * 1e10) DESC, tail LIMIT 10
