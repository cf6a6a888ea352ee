/** Plain descriptions of sources, tables and the warehouse, shared by modules that do not know each other. */
@NullMarked
package dev.freshet.records.spec;

import org.jspecify.annotations.NullMarked;
