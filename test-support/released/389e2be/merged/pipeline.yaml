# The release took these two steps for one.
name: merged
sources:
  events: {columns: {a: int, b: int, "a, b": text}}
steps:
  two: {from: events, aggregate: {by: [a, b], values: {n: count(*)}}}
  one: {from: events, aggregate: {by: ["a, b"], values: {n: count(*)}}}
tables:
  by_two: {from: two}
  by_one: {from: one}
