import '@fontsource-variable/inter/wght.css';
import './styles/tokens.css';
import './styles/base.css';
import { mount } from 'svelte';
import AppShell from './shell/app-shell.svelte';

mount(AppShell, { target: document.body });
