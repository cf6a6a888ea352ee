/**
 * The commands that run until they are stopped: {@code run}, {@code warehouse}, {@code agent} and {@code flink}.
 */
@NullMarked
package dev.freshet.cli.serve;

import org.jspecify.annotations.NullMarked;
