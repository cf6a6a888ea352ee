/** The Java client. Start at {@link dev.freshet.regulator.FlowRegulator}. */
@NullMarked
package dev.freshet.regulator;

import org.jspecify.annotations.NullMarked;
