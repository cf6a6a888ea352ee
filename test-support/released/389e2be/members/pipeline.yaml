name: members
sources:
  customers: {key: [id], columns: {id: int, tier: text, changed: date}}
steps:
  history: {from: customers, dimension: {surrogate_key: sk, time: changed, history: [tier]}}
tables:
  dim: {from: history}
log: {checkpoint_every: 1h}
