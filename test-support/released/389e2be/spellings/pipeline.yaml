# Every kind of step that the release had, and two joins that differ only in spelling.
name: spellings
timezone: Europe/Berlin
sources:
  sales: {key: [id], columns: {id: int, shop: int, item: text, units: int, returns: int, sold_at: instant}}
  prices: {key: [shop, item], columns: {shop: int, item: text, price: int, cost: int}}
steps:
  priced: {from: sales, join: {with: prices, match: {shop: shop, item: item}}}
  costed: {from: sales, join: {kind: inner, match: {item: item, shop: shop}, with: prices, algorithm: sort-merge}}
  revenue: {from: priced, aggregate: {values: {total: SUM(units*price)}}}
  costs: {from: costed, aggregate: {values: {total: sum(units * cost)}}}
  checked: {from: sales, check: {sold: UNITS>0, known: item is not null}}
  large: {from: checked, filter: units>=2}
  net: {from: checked, derive: {net: units-returns, label: upper(item)}}
  routed: {from: net, switch: {when: {kept: net>0}, default: returned}}
  both: {from: [routed.kept, routed.returned], union: all}
  items: {from: both, distinct: item}
  few: {from: sales, select: [id, item]}
  pairs: {from: few, distinct: all}
  renamed: {from: few, rename: {item: product, id: sale}}
  once: {from: sales, unique: [id, shop]}
  moves: {from: sales, lag: {by: [shop], values: {before: units, last_item: item}}}
  numbered: {from: sales, surrogate_key: {of: [item], column: item_key, space: items}}
  counts: {from: sales, unpivot: {columns: [units, returns], value: n, name: kind, nulls: drop}}
  by_shop: {from: sales, pivot: {by: [item], value: sum(units), for: shop, in: {first: 1, second: 2}}}
  hourly:
    from: sales
    aggregate: {by: [shop], window: {time: sold_at, size: 1h, slide: 30m, lateness: 1500ms}, values: {n: count(*)}}
  versions: {from: prices, dimension: {history: [price], previous: [cost], surrogate_key: price_key}}
  keyed: {from: sales, lookup: {in: versions, match: {shop: shop, item: item}, take: [price_key], missing: infer}}
  listed: {from: sales, foreign_key: {match: {shop: shop, item: item}, in: prices}}
tables:
  revenue: {from: revenue}
  costs: {from: costs}
  latest: {from: large, key: [item]}
  items: {from: items}
  pairs: {from: pairs}
  renamed: {from: renamed}
  once: {from: once}
  moves: {from: moves}
  numbered: {from: numbered}
  counts: {from: counts}
  by_shop: {from: by_shop}
  hourly: {from: hourly}
  versions: {from: versions, open_end: 9999-12-31}
  keyed: {from: keyed}
  listed: {from: listed}
