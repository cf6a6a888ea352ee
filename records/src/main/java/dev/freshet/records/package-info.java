/**
 * What every module shares: {@code FreshetException}, which is the one exception that reaches users;
 * {@code BackgroundThread}, the shell in which threads run; and {@code Resources}, which closes many parts together.
 */
@NullMarked
package dev.freshet.records;

import org.jspecify.annotations.NullMarked;
