/**
 * The commands that change or check what is loaded: {@code apply}, {@code rebuild} and {@code reconcile}. Each asks
 * the running service, or else starts one for itself.
 */
@NullMarked
package dev.freshet.cli.change;

import org.jspecify.annotations.NullMarked;
