@NullMarked
package dev.freshet.services.client;

import org.jspecify.annotations.NullMarked;
