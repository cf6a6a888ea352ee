# Follows ../ticks.yaml: two filters and a surrogate key, then both facts and a sum.
  fact: {from: keyed}
  total: {from: summed}
steps:
  large: {from: ticks, filter: amount > 10}
  ordinary: {from: large, filter: account > 1}
  keyed: {from: ordinary, surrogate_key: {column: account_sk, of: [account]}}
  summed: {from: keyed, aggregate: {by: [account_sk], values: {amount: sum(amount)}}}
