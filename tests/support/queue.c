/* Handles 1,200 messages, and loses the body of each that it rejects. -DFIXED frees those too. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *routes, *recent[40];

void remember(int id)
{
    free(recent[id % 40]);
    recent[id % 40] = malloc(500);
}

#ifdef FIXED
/* The fix moves every line below it, as real ones do. */
#line 100
#endif
char *read_body(int id)
{
    size_t size = 1000 + id * 37 % 4000;
    return memset(malloc(size), id, size); /* the faulty line */
}

void handle(int id)
{
    char *body = read_body(id);
#ifndef FIXED
    if (id % 4 == 0)
        return;
#endif
    remember(id);
    free(body);
}

int main(void)
{
    routes = malloc(200000);
    for (int id = 0; id < 1200; id++) {
        handle(id);
        usleep(500);
    }
}
