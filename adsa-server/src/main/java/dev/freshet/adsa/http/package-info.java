/** A staging area's status over HTTP: a page for people, and health and metrics for machines. */
@NullMarked
package dev.freshet.adsa.http;

import org.jspecify.annotations.NullMarked;
