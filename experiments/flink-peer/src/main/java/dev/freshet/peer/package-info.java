/** The peer of the benchmarks. It runs in a process of its own, and uses nothing of Freshet's. */
@NullMarked
package dev.freshet.peer;

import org.jspecify.annotations.NullMarked;
