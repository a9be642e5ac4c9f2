/** The name of the events that main/hook.js answers. The engine passes it to the function around the core bundle. */
declare const hookChannel: string;
