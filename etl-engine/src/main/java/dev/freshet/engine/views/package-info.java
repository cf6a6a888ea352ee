/**
 * Plans views: finds what each one's SQL reads, puts them in order, and proves where a refresh may skip partitions. The
 * SQL is the warehouse's to run, so it is read here only as far as those questions need.
 */
@NullMarked
package dev.freshet.engine.views;

import org.jspecify.annotations.NullMarked;
