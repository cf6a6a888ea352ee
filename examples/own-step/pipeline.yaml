# Counts words with a step of one's own. docs/guides/own-steps.md says how to build and run it.
name: word_count
sources:
  reviews:
    key: [id]
    columns: {id: int, body: text}
steps:
  split: {from: reviews, words: body}
  counted: {from: split, aggregate: {by: [word], values: {uses: count(*)}}}
tables:
  word_count: {from: counted}
