/** The simulated shop of {@code freshet demo}, and the independent check of what it leaves in the warehouse. */
@NullMarked
package dev.freshet.cli.demo;

import org.jspecify.annotations.NullMarked;
