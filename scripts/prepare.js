await import('./build.ts');
