/** The checksummed segment log under both the spool and the staging log, and the disk that it stands on. */
@NullMarked
package dev.freshet.records.log;

import org.jspecify.annotations.NullMarked;
