# Follows ../ticks.yaml: a filter, a surrogate key and a sum.
  total: {from: summed}
steps:
  large: {from: ticks, filter: amount > 10}
  keyed: {from: large, surrogate_key: {column: account_sk, of: [account]}}
  summed: {from: keyed, aggregate: {by: [account_sk], values: {amount: sum(amount)}}}
