# Every sender that keeps a spool or a cursor, and an alert.
name: senders
sources:
  from_java: {columns: {n: int}}
  from_c:
    spool: c-spool
    columns: {n: int}
    format: {widths: {n: 4}}
  from_tail:
    tail: logs/*.csv
    columns: {n: int}
  from_post: {columns: {n: int}}
tables:
  from_java: {from: from_java}
  from_c: {from: from_c}
  from_tail: {from: from_tail}
  from_post: {from: from_post}
alerts:
  posted: {from: from_post, webhook: "${WEBHOOK}"}
