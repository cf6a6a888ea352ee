"""Makes the files here with pyarrow, for what DuckDB cannot write."""
from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

nanos = [1_700_000_000_123_456_789, -1]
pq.write_table(
    pa.table({
        "utc": pa.array(nanos, pa.timestamp("ns", "UTC")),
        "local": pa.array(nanos, pa.timestamp("ns")),
        "times": pa.array([nanos, None], pa.list_(pa.timestamp("ns", "UTC"))),
        "huge": pa.array([Decimal("1" * 45), None], pa.decimal256(50, 2)),
        "nothing": pa.nulls(2),
        "note": ["checked text", "more"],
    }),
    "arrow.parquet", store_schema=False, write_page_checksum=True, compression="none", write_statistics=False)
pq.write_table(
    pa.table({
        "at": pa.array(nanos, pa.timestamp("ns", "UTC")),
        "far": pa.array([datetime(9999, 12, 31), datetime(1, 1, 1)], pa.timestamp("us")),
    }),
    "int96.parquet", store_schema=False, use_deprecated_int96_timestamps=True)
