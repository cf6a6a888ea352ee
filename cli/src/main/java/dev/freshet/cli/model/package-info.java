/** The input and output of {@code freshet model solve}. No other command loads it, nor the libraries behind it. */
@NullMarked
package dev.freshet.cli.model;

import org.jspecify.annotations.NullMarked;
