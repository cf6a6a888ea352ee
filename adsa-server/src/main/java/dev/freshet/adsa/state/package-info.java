/** Operators' state on disk: a write-back heap cache over RocksDB, and checkpoints of it. */
@NullMarked
package dev.freshet.adsa.state;

import org.jspecify.annotations.NullMarked;
