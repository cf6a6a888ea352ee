/**
 * The commands that read the warehouse, {@code sql} and {@code rejects}, and {@code replay}, which chooses rejects
 * in the same way through {@code RejectChoice}.
 */
@NullMarked
package dev.freshet.cli.query;

import org.jspecify.annotations.NullMarked;
