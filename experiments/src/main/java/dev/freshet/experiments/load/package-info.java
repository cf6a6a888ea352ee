/** The whole path into MySQL, beside the fastest that MySQL loads the same rows by itself. */
@NullMarked
package dev.freshet.experiments.load;

import org.jspecify.annotations.NullMarked;
