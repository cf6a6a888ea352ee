/**
 * {@code freshet lazy}, with the explanation and the page that it shows beside an answer.
 */
@NullMarked
package dev.freshet.cli.lazy;

import org.jspecify.annotations.NullMarked;
