/** The parts of {@code freshet predict}: a trial on sample files, and the printing of a prediction. */
@NullMarked
package dev.freshet.cli.predict;

import org.jspecify.annotations.NullMarked;
